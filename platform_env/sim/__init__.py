"""The compiled rules of the game. Nothing here knows of Gymnasium or pygame."""
