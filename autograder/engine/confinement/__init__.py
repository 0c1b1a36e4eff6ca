"""The isolation levels, and the kernel's guards that they are made of."""
