"""Reading by a strong model: `choice` picks views, `links` relates them, `tasks` deals them, `session` takes answers."""
