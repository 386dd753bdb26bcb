"""Asset specs for the user's own views and methods, made without running any of their files."""

import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import dagster as dg

from nmaw.assets.graph import assets_behind, sql_metadata, your_key
from nmaw.assets.stages.your_views import VIEWS_GROUP
from nmaw.models.methods.user import source_version
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.catalog.user_views import UserViews, name_of
from nmaw.warehouse.files import digest
from nmaw.warehouse.fits import user_methods
from nmaw.warehouse.home.folder import Home


@dataclass(frozen=True)
class YourFiles:
    views: list[Path]
    methods: list[Path]

    @classmethod
    def in_home(cls, home: Home) -> "YourFiles":
        return cls(home.sql_files, home.method_files)

    @classmethod
    def as_first_loaded(cls, home: Home) -> "YourFiles":
        """A run's process loads the definitions again, and must find the assets that the UI asked it for, even if a
        file has been deleted since. It inherits the list from the process that the UI loaded them in.
        """
        now = json.dumps(vars(cls.in_home(home)), default=str)
        listed = json.loads(os.environ.setdefault(f"NMAW_FILES_{digest(home.path)}", now))
        return cls(**{kind: list(map(Path, paths)) for kind, paths in listed.items()})

    def method_specs(self, taken: Collection[str]) -> dict[str, dg.AssetSpec]:
        return {
            id_: dg.AssetSpec(
                your_key(id_, taken),
                description="Your own method. The asset `methods` gives its title.",
                code_version=source_version(user_methods.source_of(path)),
                metadata={"file": user_methods.shown(path)},
            )
            for id_, path in user_methods.by_id(self.methods).items()
        }

    def view_specs(self, taken: Collection[str]) -> dict[str, dg.AssetSpec]:
        """A faulty file has one too, so that its fault shows."""
        views = UserViews.read(self.views).relations
        keys = {name: your_key(name, taken) for name in map(name_of, self.views)}
        specs = {
            name: dg.AssetSpec(key, description="Your own view.", group_name=VIEWS_GROUP, kinds={"sql"})
            for name, key in keys.items()
        }
        for name, view in views.items():
            reads = set(view.reads(sql_relations() | views)) - {"sql_warnings"}
            specs[name] = specs[name].replace_attributes(
                deps=[*sorted(assets_behind(reads - views.keys())), *(keys[read] for read in reads & views.keys())],
                description=view.description or specs[name].description,
                code_version=digest(view.text),
                metadata=sql_metadata(view),
            )
        return {name: specs[name] for name in [*views, *specs]}
