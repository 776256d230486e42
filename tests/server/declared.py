"""Holds each reply that a test gets to what its route declares, and so to the pages' types."""

from functools import cache

from pydantic import TypeAdapter


@cache
def api_routes():
    from fastapi.routing import APIRoute

    from playproof.server.app import ROUTERS

    routes = (route for router in ROUTERS for route in router.routes)
    return [route for route in routes if isinstance(route, APIRoute) and route.include_in_schema]


@cache
def _adapter(model):
    return TypeAdapter(model)


def check_reply(method, address, status, text):
    from playproof.server.http.errors import Failure

    path = address.partition("?")[0]
    for route in api_routes():
        if method in route.methods and route.path_regex.match(path):
            model = route.response_model if status == 200 else Failure
            if model is not None:
                _adapter(model).validate_json(text, strict=True)
            return
