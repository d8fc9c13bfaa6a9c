use: [ipython]
