# The Bayesian methods in JAGS, written apart from the Python code. Run from the repository's root.
suppressMessages(library(rjags))

CHAINS <- 3

# arms: study, treatment, events, participants. prior: the mean and SD of log tau^2, for csm2.
# Returns each treatment's log odds as an array of draw, chain and treatment, and the draws of tau and baseline_sd.
fit_jags <- function(arms, method, prior, warm_up, iterations, thin = 1) {
  size <- tapply(arms$participants, arms$treatment, sum)
  ids <- names(size)[order(-table(arms$treatment), -size, names(size))]
  arms$treatment <- match(arms$treatment, ids)
  arms <- arms[order(arms$study, arms$treatment), ]
  data <- c(arms[c("treatment", "events", "participants")], list(
    first = which(!duplicated(arms$study)), last = which(!duplicated(arms$study, fromLast = TRUE)),
    n_studies = length(unique(arms$study)), n_treatments = length(ids)
  ))
  risk <- (arms$events + 0.5) / (arms$participants + 1)
  is_contrast <- startsWith(method, "csm")
  if (is_contrast) data$effect_sd <- 15 * max(1, tapply(qlogis(risk), arms$study, function(x) diff(range(x))))
  if (method == "csm4") {
    text <- readLines("benchmarks/r/random_baselines.jags")
    start <- list(eta = qlogis(risk), tau = 0.5, baseline_sd = 1)
  } else if (is_contrast) {
    tau <- if (method == "csm1") "tau ~ dunif(0, 10)" else sprintf("tau ~ dlnorm(%f, %f)", prior[1] / 2, 4 / prior[2]^2)
    text <- sub("^  TAU", tau, readLines("benchmarks/r/contrast_synthesis.jags"))
    start <- list(baseline = qlogis(risk[data$first]), tau = 0.5)
  } else {
    data$owner <- if (method == "asm1") rep(1, length(ids)) else seq_along(ids)
    text <- readLines("benchmarks/r/arm_synthesis.jags")
    start <- list(eta = qnorm(risk), sigma = rep(0.5, max(data$owner)))
  }
  inits <- lapply(seq_len(CHAINS), function(seed) c(start, .RNG.name = "base::Mersenne-Twister", .RNG.seed = seed))
  model <- jags.model(textConnection(text), data, inits, CHAINS, n.adapt = warm_up, quiet = TRUE)
  monitored <- if (is_contrast) c("d", "tau", if (method == "csm4") "baseline_sd") else c("mu", "sigma")
  draws <- lapply(jags.samples(model, monitored, iterations, thin, progress.bar = "none"), function(x) {
    aperm(unclass(x), c(2, 3, 1))
  })
  log_odds <- draws$d
  if (!is_contrast) {
    probit <- draws$mu / sqrt(1 + draws$sigma[, , data$owner]^2)
    log_odds <- pnorm(probit, log.p = TRUE) - pnorm(-probit, log.p = TRUE)
  }
  dimnames(log_odds) <- list(NULL, NULL, ids)
  list(log_odds = log_odds, tau = draws$tau, baseline_sd = draws$baseline_sd)
}
