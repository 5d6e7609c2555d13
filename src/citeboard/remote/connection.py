"""Connects to Temporal. Namespace, TLS and API key come from Temporal's own variables and configuration file."""

import asyncio
import logging
import re
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from citeboard.records.errors import Error

T = TypeVar("T")
_CONNECT_SECONDS = 15
_CREDENTIALS = "TEMPORAL_API_KEY and the TEMPORAL_TLS_* variables"


async def connect(address: str, log: logging.Logger | None = None) -> Client:
    """Left to itself the SDK's core would print its warnings, on standard output."""
    try:
        config = ClientConfig.load_client_connect_config()
    except OSError as failure:
        raise Error(f"{failure.filename} cannot be read ({failure.strerror}). Check {_CREDENTIALS}.") from None
    except (RuntimeError, ValueError):  # whose words may quote the key
        raise Error("Temporal's settings cannot be read. Check its temporal.toml and TEMPORAL_* variables.") from None
    config["target_host"] = address
    try:
        client = await asyncio.wait_for(Client.connect(**config, runtime=_runtime(log)), _CONNECT_SECONDS)
    except (RuntimeError, ValueError, TimeoutError) as failure:
        raise Error(f"No connection could be made to Temporal at {address}. {_remedy(str(failure))}") from None
    try:
        request = DescribeNamespaceRequest(namespace=client.namespace)
        await client.workflow_service.describe_namespace(request, timeout=timedelta(seconds=_CONNECT_SECONDS))
    except RPCError as failure:
        if refused := refusal(failure, address, client.namespace):
            raise refused from None
    return client


def refusal(failure: RPCError, address: str, namespace: str) -> Error | None:
    """None if the fault may pass."""
    if failure.status in (RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED):
        return Error(f"Temporal at {address} refused the request. Check {_CREDENTIALS}.")
    if failure.status == RPCStatusCode.NOT_FOUND and "namespace" in failure.message.lower():
        return Error(f"Temporal at {address} has no namespace {namespace}. Create it, or set TEMPORAL_NAMESPACE.")
    return None


@cache
def _runtime(log: logging.Logger | None) -> Runtime:
    logs = LoggingConfig(LoggingConfig.default.filter, LogForwardingConfig(log)) if log else None
    return Runtime(telemetry=TelemetryConfig(logging=logs))


def _remedy(said: str) -> str:
    if re.search(r"(?i)unauthenticated|permission.?denied|authentication", said):
        return "It refused the key: check TEMPORAL_API_KEY."
    if re.search(r"(?i)certificate|tls|handshake", said):
        return "TLS failed: check the TEMPORAL_TLS_* variables."
    return f"Check that it is running and in reach, and {_CREDENTIALS}."


def in_background(work: Coroutine[Any, Any, T]) -> Future[T]:
    """A loop of our own lets the caller be inside another, as in a notebook, and leaves Ctrl-C to its thread."""
    return asyncio.run_coroutine_threadsafe(work, _loop())


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="citeboard-temporal", daemon=True).start()
    return loop
