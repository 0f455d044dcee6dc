"""One run. `running` sets it up; in `loop`, `collector` gathers outcomes and `effects` applies them."""
