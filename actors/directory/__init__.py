"""The Directory actor: the one table of entities, and the versions that guard it."""
