"""The steps that every command and the study share: search, choose, confirm and explain."""
