"""What every cog needs: replies, buttons, escaping and delivery."""
