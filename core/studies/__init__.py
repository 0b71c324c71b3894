"""The one way in to long work, for the command line and the window alike."""
