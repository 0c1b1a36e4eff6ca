"""The trusted side of the sandbox: it starts confined children, minds them and ends them."""
