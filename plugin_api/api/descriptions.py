"""Fields' docstrings as their descriptions in the schema.

Pydantic's `use_attribute_docstrings` does this when a class is defined, by parsing its whole file once for
each class. That took a fifth of a short command's time, and only the server's /openapi.json needs it.
"""

import ast
import inspect
from itertools import pairwise
from textwrap import dedent
from typing import Any

from pydantic import BaseModel


def describe_fields(schema: dict[str, Any], model: type[BaseModel]) -> None:
    """For `json_schema_extra`."""
    for cls in model.__mro__[: model.__mro__.index(BaseModel)]:
        (definition,) = ast.parse(dedent(inspect.getsource(cls))).body
        for statements in pairwise(getattr(definition, "body", ())):
            match statements:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    schema["properties"].get(name, {}).setdefault("description", inspect.cleandoc(text))
