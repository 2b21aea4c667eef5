"""What all compiled code needs: decorators, random numbers and hints."""
