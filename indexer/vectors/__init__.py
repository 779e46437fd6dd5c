"""A vector for each record, kept beside the store. They are derived data: losing them loses nothing."""
