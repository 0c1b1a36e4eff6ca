"""Mathematics as MathML, for the handout and for every page that shows a formula."""
