# Fits by netmeta and JAGS, as the tables estimates, rankings and fits. Run from the repository's root.
source("benchmarks/r/jags.R")
suppressMessages(library(netmeta))

# netmeta also pools each direct comparison alone, and stops if REML fails on one. The network's results use none of these.
invisible(suppressMessages(trace("nma_ruecker", quote(method.tau <- "DL"), where = asNamespace("netmeta"), print = FALSE)))

fit_netmeta <- function(arms, is_beneficial, method_tau) {
  contrasts <- pairwise(treatment, events, participants, studlab = study, data = arms, sm = "OR", allstudies = TRUE)
  # For REML, netmeta 3.2 looks for this column to build a multi-arm study's covariance, but pairwise no longer writes it.
  contrasts$incr <- contrasts$incr1
  netmeta(contrasts, method.tau = method_tau, small.values = if (is_beneficial) "undesirable" else "desirable")
}

# model: "common" or "random".
netmeta_tables <- function(fit, model) {
  pair <- t(combn(fit$trts, 2))
  of <- function(name) fit[[paste0(name, ".", model)]][pair[, 2:1, drop = FALSE]]
  score <- netrank(fit)[[paste0("ranking.", model)]]
  list(
    estimates = data.frame(
      baseline_id = pair[, 1], treatment_id = pair[, 2], log_or = of("TE"), se = of("seTE"),
      ci_low = of("lower"), ci_high = of("upper"), se_mcse = 0, ess = NA, rhat = NA
    ),
    rankings = data.frame(treatment_id = names(score), sucra = score),
    fits = data.frame(tau2 = if (model == "common") 0 else fit$tau2, baseline_sd = NA)
  )
}

median_or_na <- function(draws) if (is.null(draws)) NA else median(draws)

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
    fits = data.frame(tau2 = median_or_na(fit$tau)^2, baseline_sd = median_or_na(fit$baseline_sd))
  )
}

# The tables of each method. prior: as in fit_jags.
fit_methods <- function(arms, methods, is_beneficial, prior) {
  delayedAssign("by_reml", fit_netmeta(arms, is_beneficial, "REML"))
  sapply(methods, simplify = FALSE, function(method) {
    switch(method,
      csm3 = netmeta_tables(fit_netmeta(arms, is_beneficial, "DL"), "random"),
      common = netmeta_tables(by_reml, "common"),
      reml = netmeta_tables(by_reml, "random"),
      by_jags(arms, is_beneficial, method, prior)
    )
  })
}

# Adds one network's rows to the CSV files in a folder.
append_tables <- function(by_method, network_id, folder) {
  for (method in names(by_method)) {
    for (name in names(by_method[[method]])) {
      rows <- rapply(by_method[[method]][[name]], function(x) signif(x, 8), "numeric", how = "replace")
      path <- file.path(folder, paste0(name, ".csv"))
      is_new <- !file.exists(path)
      write.table(cbind(network_id, method, rows), path, !is_new, sep = ",", na = "", row.names = FALSE, col.names = is_new)
    }
  }
}
