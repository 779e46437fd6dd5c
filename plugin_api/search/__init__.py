"""The search. Start reading at method.py."""
