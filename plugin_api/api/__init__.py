"""Requests and results. These import no engine, so that Client is light."""
