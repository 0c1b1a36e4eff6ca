"""The warm processes that grade, and the pools that share work out among them."""
