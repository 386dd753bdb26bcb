-- An odds ratio and its interval to three significant digits, as in 1.65 (0.765 to 3.82).
create macro odds_ratio_text(odds_ratio, ci_low, ci_high) as
printf('%.3g (%.3g to %.3g)', odds_ratio::double, ci_low::double, ci_high::double)
