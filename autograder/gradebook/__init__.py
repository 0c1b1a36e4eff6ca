"""What is known about a class: results, the late policy, and what staff entered by hand."""
