"""The rules of skills, experience, spells and new characters, as the game's tables give them."""
