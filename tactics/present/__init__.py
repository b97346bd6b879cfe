"""What a seat can do and is shown, as plain data that the window and the page both draw."""
