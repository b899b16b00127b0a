"""Drawing the labels of edges: their colours and tags, in pictures and as text."""
