# usage: Rscript multilevel.R RESPONSES.csv RESULTS.csv FACTOR...
# Fits each of the study's multilevel models with lme4, and writes its terms and variance components.
suppressPackageStartupMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
responses <- read.csv(arguments[1], colClasses = c(network_id = "character", unit = "character"))

fit <- function(metric, factor) {
  rows <- responses[responses$metric == metric, ]
  rows$method <- factor(rows$method, intersect(c("csm1", "csm2", "csm3", "asm1", "asm2"), rows$method))
  has_reference <- "csm1" %in% rows$method
  fixed <- if (has_reference) "method" else "0 + method"
  if (factor != "none") {
    rows$x <- rows[[factor]] - mean(rows[[factor]][!duplicated(rows$network_id)])
    fixed <- if (has_reference) "method * x" else "0 + method + method:x"
  }
  random <- if (metric == "log_tau2") "(1 | network_id)" else "(1 | network_id) + (1 | network_id:unit)"
  control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9), calc.derivs = FALSE)
  model <- lmer(as.formula(paste("response ~", fixed, "+", random)), rows, REML = TRUE, control = control)
  terms <- coef(summary(model))
  variances <- as.data.frame(VarCorr(model))
  data.frame(
    metric, factor,
    name = c(rownames(terms), variances$grp),
    estimate = c(terms[, "Estimate"], variances$vcov),
    se = c(terms[, "Std. Error"], rep(NA, nrow(variances)))
  )
}

models <- expand.grid(metric = unique(responses$metric), factor = c("none", arguments[-(1:2)]), stringsAsFactors = FALSE)
write.csv(do.call(rbind, Map(fit, models$metric, models$factor)), arguments[2], row.names = FALSE, na = "")
