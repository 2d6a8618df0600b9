"""What a host can ask of the character, each with the procedure that sees it through."""
