"""The channels that ingress and workers run."""

from channel_bridge.channel import ChannelFactory
from channel_bridge.channels.http import Http
from channel_bridge.channels.whatsapp.channel import WhatsApp

CHANNELS: tuple[ChannelFactory, ...] = (WhatsApp, Http)
