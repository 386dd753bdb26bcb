# usage: Rscript multilevel.R RESPONSES.csv RESULTS.csv FACTOR...
# Fits each of the study's models with lme4 or lm, and writes its terms and variance components.
suppressPackageStartupMessages(library(lme4))
arguments <- commandArgs(trailingOnly = TRUE)
responses <- read.csv(arguments[1], colClasses = c(network_id = "character", unit = "character"))
responses$model <- ifelse(responses$metric %in% c("log_or", "log_or_turned", "log_se"), "all", responses$method)

fit <- function(metric, model, factor) {
  rows <- responses[responses$metric == metric & responses$model == model, ]
  rows$method <- factor(rows$method, intersect(c("csm1", "csm2", "csm3", "asm1", "asm2"), rows$method))
  fixed <- if (model == "all") "method" else "1"
  if (factor != "none") {
    rows$x <- rows[[factor]] - mean(rows[[factor]][!duplicated(rows$network_id)])
    fixed <- if (model == "all") "method * x" else "x"
  }
  if (metric == "log_tau2") {
    fitted <- lm(as.formula(paste("response ~", fixed)), rows)
    variances <- data.frame(grp = "Residual", vcov = sigma(fitted)^2)
  } else {
    random <- if (model == "all") "(1 | network_id) + (1 | network_id:unit)" else "(1 | network_id)"
    control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9), calc.derivs = FALSE)
    fitted <- lmer(as.formula(paste("response ~", fixed, "+", random)), rows, REML = TRUE, control = control)
    variances <- as.data.frame(VarCorr(fitted))
  }
  terms <- coef(summary(fitted))
  data.frame(
    metric, factor, model,
    name = c(rownames(terms), variances$grp),
    estimate = c(terms[, "Estimate"], variances$vcov),
    se = c(terms[, "Std. Error"], rep(NA, nrow(variances)))
  )
}

models <- merge(unique(responses[c("metric", "model")]), data.frame(factor = c("none", arguments[-(1:2)])))
results <- do.call(rbind, Map(fit, models$metric, models$model, models$factor))
write.csv(results, arguments[2], row.names = FALSE, na = "")
