"""Opens what earlier releases stored. Each module knows how one kind of thing used to differ from today's."""
