"""From a reader's SourceMap to boxes: guesses, selectors and shapes."""
