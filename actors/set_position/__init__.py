"""The SetPosition actor: the only way in which a body is put anywhere."""
