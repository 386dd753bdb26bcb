# usage: Rscript time_jags.R ARMS.csv METHOD PRIOR_MEAN PRIOR_SD WARM_UP ITERATIONS MODULE DRAWS.bin
# Writes the log odds as doubles and prints the CPU seconds. MODULE is glm, for JAGS's block samplers, or bugs.
source("benchmarks/r/jags.R")
args <- commandArgs(trailingOnly = TRUE)
numbers <- as.numeric(args[3:6])
load.module(args[7], quiet = TRUE)
time <- system.time(fit <- fit_jags(read.csv(args[1]), args[2], numbers[1:2], numbers[3], numbers[4]))
writeBin(as.vector(fit$log_odds), args[8])
cat(time[["user.self"]] + time[["sys.self"]])
