"""Reads Amber's two script languages, and carries out their compute commands with `spirloom run`."""
