"""Runs a campaign on a phasesweep coordinator and prints one of its views as CSV.

Usage: python client.py ACCESS_FILE CAMPAIGN_FILE [VIEW]
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)


class Client:
    """The calls of campaigns.proto, whose messages the coordinator itself describes."""

    def __init__(self, access_file: str) -> None:
        access = tomllib.loads(Path(access_file).read_text(encoding="utf-8"))
        credentials = grpc.composite_channel_credentials(
            grpc.ssl_channel_credentials(access["certificate"].encode()),
            grpc.access_token_call_credentials(access["secret"]),
        )
        options = [("grpc.ssl_target_name_override", "phasesweep")]
        self.channel = grpc.secure_channel(access["address"], credentials, options)
        self.pool = DescriptorPool(ProtoReflectionDescriptorDatabase(self.channel))

    def call(self, method: str, /, **fields: object) -> list[Any]:
        """The replies to one request: one, or as many as the method streams."""
        service = "phasesweep.v1.Campaigns"
        rpc = self.pool.FindServiceByName(service).methods_by_name[method]
        request, reply = map(GetMessageClass, (rpc.input_type, rpc.output_type))
        send = self.channel.unary_stream(f"/{service}/{method}", request.SerializeToString, reply.FromString)
        return list(send(request(**fields)))

    def run(self, campaign_file: str) -> str:
        """Submits a campaign, waits while it runs, and returns its name."""
        text = Path(campaign_file).read_text(encoding="utf-8")
        status = self.call("Submit", text=text, file=campaign_file)[0].status
        while status.state == 0:  # STATE_RUNNING
            status = self.call("Status", name=status.name, wait_ms=5000)[0].campaigns[0]
        return str(status.name)

    def csv(self, name: str, view: str = "cells") -> str:
        """A view of a campaign, as `phasesweep query --format csv` prints it."""
        chunks = self.call("Query", name=name, view=view)
        return b"".join(chunk.text for chunk in chunks).decode()


if __name__ == "__main__":
    client = Client(sys.argv[1])
    print(client.csv(client.run(sys.argv[2]), *sys.argv[3:]), end="")
