"""pywa on FastAPI: it checks the signature, hands the message to a handler and stores nothing."""

import os

from fastapi import FastAPI
from pywa_async import WhatsApp


def hook():
    app = FastAPI()
    handled = 0
    # With no token and no callback_url, it never calls Meta.
    whatsapp = WhatsApp(
        server=app,
        webhook_endpoint="/meta/webhook",
        verify_token=os.environ["BENCH_TOKEN"],
        app_secret=os.environ["BENCH_TOKEN"],
    )

    @whatsapp.on_message()
    async def count(_, __):
        nonlocal handled
        handled += 1

    @app.get("/handled")
    async def report():
        return handled

    return app
