"""The moving picture: one frame for each scene."""
