"""What any program needs: errors, language, settings, folders, locks and background jobs."""
