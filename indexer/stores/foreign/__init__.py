"""Reading an index that another program wrote, as it is, under a field map."""
