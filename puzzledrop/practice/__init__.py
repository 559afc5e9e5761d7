"""For people who write their own solution: hard cases, `check`, traces, pictures and the replay."""
