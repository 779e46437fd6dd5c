"""Matters: each client's saved work, its numbered searches, its watch and its report."""
