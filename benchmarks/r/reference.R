# Writes tests/models/reference/: the examples fitted by netmeta and by JAGS. Run from the repository's root.
source("benchmarks/r/jags.R")
suppressMessages(library(netmeta))

EXAMPLES <- "warehouse/data/examples"
TURNER <- rbind(
  "objective" = c(-4.06, 1.45, -4.27, 1.48, -3.93, 1.51),
  "semi-objective" = c(-3.02, 1.85, -3.23, 1.88, -2.89, 1.91),
  "subjective" = c(-2.13, 1.58, -2.34, 1.62, -2.01, 1.64)
)
COMPARISON_TYPES <- c("pharmacological vs placebo", "pharmacological vs pharmacological", "non-pharmacological vs any")

by_netmeta <- function(arms, is_beneficial) {
  contrasts <- pairwise(treatment, events, participants, studlab = study, data = arms, sm = "OR", allstudies = TRUE)
  fit <- netmeta(contrasts, small.values = if (is_beneficial) "undesirable" else "desirable")
  pair <- t(combn(fit$trts, 2))
  score <- netrank(fit)$ranking.random
  list(
    estimates = data.frame(
      baseline_id = pair[, 1], treatment_id = pair[, 2], log_or = fit$TE.random[pair[, 2:1]], se = fit$seTE.random[pair],
      ci_low = fit$lower.random[pair[, 2:1]], ci_high = fit$upper.random[pair[, 2:1]], se_mcse = 0, ess = NA, rhat = NA
    ),
    rankings = data.frame(treatment_id = names(score), sucra = score),
    fits = data.frame(tau2 = fit$tau2)
  )
}

by_jags <- function(arms, is_beneficial, method, prior) {
  fit <- fit_jags(arms, method, prior, warm_up = 10000, iterations = 100000, thin = 10)
  ids <- dimnames(fit$log_odds)[[3]]
  estimates <- combn(ids, 2, simplify = FALSE, function(pair) {
    x <- fit$log_odds[, , pair[2]] - fit$log_odds[, , pair[1]]
    data.frame(
      baseline_id = pair[1], treatment_id = pair[2], log_or = median(x), se = sd(x), ci_low = quantile(x, 0.025),
      ci_high = quantile(x, 0.975), se_mcse = posterior::mcse_sd(x), ess = posterior::ess_bulk(x), rhat = posterior::rhat(x)
    )
  })
  beaten <- apply(if (is_beneficial) fit$log_odds else -fit$log_odds, 1:2, rank) - 1
  list(
    estimates = do.call(rbind, estimates),
    rankings = data.frame(treatment_id = ids, sucra = apply(beaten, 1, mean) / (length(ids) - 1)),
    fits = data.frame(tau2 = if (is.null(fit$tau)) NA else median(fit$tau)^2)
  )
}

labels <- read.csv(file.path(EXAMPLES, "labels.csv"))
results <- list()
for (id in unique(labels$network_id)) {
  label <- with(labels[labels$network_id == id, ], setNames(value, field))
  arms <- aggregate(cbind(events, participants) ~ study + treatment, read.csv(file.path(EXAMPLES, paste0(id, ".csv"))), sum)
  arms <- arms[arms$study %in% arms$study[duplicated(arms$study)], ]
  is_beneficial <- label[["direction"]] == "beneficial"
  prior <- TURNER[label[["objectivity"]], 2 * match(label[["comparison_type"]], COMPARISON_TYPES) - 1:0]
  for (method in c("csm1", "csm2", "csm3", "asm1", "asm2")) {
    tables <- if (method == "csm3") by_netmeta(arms, is_beneficial) else by_jags(arms, is_beneficial, method, prior)
    for (name in names(tables)) results[[name]] <- rbind(results[[name]], cbind(network_id = id, method, tables[[name]]))
  }
}
for (name in names(results)) {
  rounded <- rapply(results[[name]], function(x) signif(x, 8), "numeric", how = "replace")
  write.csv(rounded, sprintf("tests/models/reference/%s.csv", name), row.names = FALSE, na = "")
}
