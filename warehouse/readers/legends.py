"""Treatment names from a column beside the codes, or from a legend elsewhere in the workbook."""

from collections.abc import Sequence

from nmaw.warehouse.readers.arms import Arm, Note
from nmaw.warehouse.readers.columns import Columns
from nmaw.warehouse.readers.headers import Header
from nmaw.warehouse.readers.sheets import Sheet


def treatment_names(
    header: Header, columns: Columns, arms: Sequence[Arm], sheets: Sequence[Sheet]
) -> tuple[dict[str, str], list[Note]]:
    return {arm.treatment: arm.treatment_name for arm in arms if arm.treatment and arm.treatment_name}, []
