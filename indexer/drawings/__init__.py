"""The drawing sheets of publications. They are shown, and never searched."""
