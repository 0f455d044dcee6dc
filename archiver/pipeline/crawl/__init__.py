"""One run: `collector` gathers outcomes, `effects` applies them in order, and `loop` drives both."""
