import numpy as np
import pandas as pd
import pytest

from nedag.errors import NedagError
from nedag.run.plan import plan_run
from nedag.settings import Settings
from nedag.tables import read_table

FRAME = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (30, 2)).round(3), columns=["a", "b"])
FILE = FRAME.assign(fixed=1).to_csv(index=False).encode()
FORMS = {"file": FILE, "frame": FRAME.assign(fixed=1), "table": read_table(FILE)}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_data_is_logged_once_and_checked_alike(form):
    plan = plan_run(FORMS[form], None, Settings(log=["a"]))
    assert plan.dataset.values == pytest.approx(FRAME.assign(a=np.log(FRAME.a)).to_numpy())
    with pytest.raises(NedagError, match="left out"):
        plan_run(FORMS[form], {"required": [["fixed", "a"]]}, Settings())
