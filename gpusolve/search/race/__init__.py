"""Which methods enter the race, and how it shares the work among them."""
