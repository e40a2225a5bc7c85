"""Reading by a strong model: `links` relates views, `tasks` deals them out, and `session` takes the answers."""
