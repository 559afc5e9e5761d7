"""The stack on this machine: moto's S3 and SQS, set up from the template, and a poller."""
