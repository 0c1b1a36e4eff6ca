"""Reading what students hand in, in a confined process, so that no page has to."""
