"""One run of the crawler: `collector` gathers outcomes, `effects` applies them in order, `loop` drives both."""
