import sys

import pandas as pd
from statsmodels.formula.api import mnlogit

train, test = (pd.read_csv(path, na_values="?") for path in sys.argv[1:])
train["y"], classes = pd.factorize(train.pop("class"), sort=True)
model = mnlogit("y ~ " + " + ".join(test.columns), train).fit(disp=False)
model.predict(test).to_csv(sys.stdout, index=False, header=list(classes))
